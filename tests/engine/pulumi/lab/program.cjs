// program.py on the Node.js SDK, so that TypeScript snippets meet the engine too.
const fs = require("node:fs");
const pulumi = require("@pulumi/pulumi");

const text = fs.readFileSync("program.json", "utf8");
const program = JSON.parse(text);
const reference = /\$\(([\w-]+)\.([\w.]+)\)/;
const declared = new Map();

function evaluate(value) {
  if (Array.isArray(value)) return value.map(evaluate);
  if (value && typeof value === "object") {
    if ("$secret" in value) return pulumi.secret(evaluate(value.$secret));
    if ("$json" in value) return pulumi.output(evaluate(value.$json)).apply(asPythonJson);
    return Object.fromEntries(Object.entries(value).map(([key, member]) => [key, evaluate(member)]));
  }
  const match = typeof value === "string" && reference.exec(value);
  if (!match) return value;
  const output = match[2].split(".").reduce((holder, key) => holder[key], declare(match[1]));
  if (match[0] === value) return output;
  return pulumi.concat(value.slice(0, match.index), output, evaluate(value.slice(match.index + match[0].length)));
}

// The state was written by the Python program, which puts a space after each comma and colon.
function asPythonJson(value) {
  return JSON.stringify(value, null, 1).replace(/,\n */g, ", ").replace(/\n */g, "");
}

function paste({ code, path }, options, inputs) {
  const run = (expression) => new Function("pulumi", `return (${expression});`)(pulumi);
  if (!path) return pulumi.mergeOptions(options, run(code));
  const holder = path.slice(0, -1).reduce((outer, key) => outer[key], inputs);
  holder[path.at(-1)] = path.length === 1 ? run(`{${code}}`)[path[0]] : run(code);
  return options;
}

function construct(handle) {
  const { type, name = handle, in: inputs = {}, snippets = [], ...spec } = program.resources[handle];
  const isProvider = type.startsWith("pulumi:providers:");
  const owner = type.split(":")[isProvider ? 2 : 0];
  const alias = (parts) => ("parent" in parts ? { ...parts, parent: parts.parent ? declare(parts.parent) : undefined } : parts);
  let options = {
    ...spec,
    version: program.versions[owner],
    parent: spec.parent && declare(spec.parent),
    provider: spec.provider && declare(spec.provider),
    dependsOn: spec.dependsOn?.map(declare),
    aliases: spec.aliases?.map(alias),
    additionalSecretOutputs: spec.secretOutputs,
  };
  for (const snippet of snippets) options = paste(snippet, options, inputs);
  if (!(owner in program.versions)) return new pulumi.ComponentResource(type, name, {}, options);
  const used = [...text.matchAll(new RegExp(reference, "g"))].filter((match) => match[1] === handle && match[2] !== "id");
  const properties = { ...Object.fromEntries(used.map((match) => [match[2].split(".")[0]])), ...evaluate(inputs) };
  if (isProvider) return new pulumi.ProviderResource(owner, name, properties, options);
  return new pulumi.CustomResource(type, name, properties, options);
}

function declare(handle) {
  if (!declared.has(handle)) declared.set(handle, construct(handle));
  return declared.get(handle);
}

Object.keys(program.resources).forEach(declare);
module.exports = evaluate(program.exports);
