// Declares the parts of the Java SDK that snippets use, and prints the options that they build.
package com.pulumi.deployment;

import java.util.Arrays;
import java.util.StringJoiner;
import java.util.stream.Collectors;

public class Deployment {
    public static Deployment getInstance() { return new Deployment(); }
    public String getStackName() { return "dev"; }

    public static void main(String[] arguments) {
        // SNIPPETS
    }
}

record Output(String value) {
    static Output of(String value) { return new Output(value); }
}

class JsonObject<Self> {
    final StringJoiner members = new StringJoiner(",", "{", "}");

    static String quote(String text) {
        return text.chars().mapToObj(unit -> String.format("\\u%04x", unit)).collect(Collectors.joining("", "\"", "\""));
    }

    @SuppressWarnings("unchecked")
    Self put(String name, Object json) {
        members.add(quote(name) + ":" + json);
        return (Self) this;
    }

    @SuppressWarnings("unchecked")
    Self build() { return (Self) this; }

    @Override
    public String toString() { return members.toString(); }
}

class Alias extends JsonObject<Alias> {
    private boolean named;

    static Alias builder() { return new Alias(); }
    static Alias noParent() { return new Alias().put("noParent", true); }
    static Alias withUrn(String urn) { return new Alias().put("urn", quote(urn)); }
    Alias type(String type) { return put("type", quote(type)); }
    Alias project(String project) { return put("project", quote(project)); }

    Alias name(String name) {
        named = true;
        return put("name", quote(name));
    }

    Alias parentUrn(Output urn) {
        if (named) throw new IllegalStateException("the SDK refuses a parent after a name");
        return put("parent", quote(urn.value()));
    }
}

class ResourceOptions<Self> extends JsonObject<Self> {
    Self aliases(Alias... all) { return put("aliases", Arrays.toString(all)); }
    Self ignoreChanges(String... paths) { return put("ignoreChanges", Arrays.stream(paths).map(JsonObject::quote).toList()); }
    Self protect(boolean on) { return put("protect", on); }
}

class ComponentResourceOptions extends ResourceOptions<ComponentResourceOptions> {
    static ComponentResourceOptions builder() { return new ComponentResourceOptions(); }
}

class CustomResourceOptions extends ResourceOptions<CustomResourceOptions> {
    static CustomResourceOptions builder() { return new CustomResourceOptions(); }
    CustomResourceOptions deleteBeforeReplace(boolean on) { return put("deleteBeforeReplace", on); }
    CustomResourceOptions importId(String id) { return put("import", quote(id)); }
}
