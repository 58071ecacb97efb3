// Declares the parts of the .NET SDK that snippets use, and prints the options that they build.
using System.Collections.Generic;
using System.Text.Json;
using System.Text.Json.Serialization;
using Pulumi;

namespace Pulumi
{
    public class Deployment
    {
        public static Deployment Instance => new();
        public string StackName => "dev";
    }

    public class Alias
    {
        public string Urn { get; set; }
        public string Name { get; set; }
        public string Type { get; set; }
        public string Project { get; set; }
        [JsonPropertyName("parent")] public string ParentUrn { get; set; }
        public bool NoParent { get; set; }
    }

    public abstract class ResourceOptions
    {
        public List<Alias> Aliases { get; } = new();
        public List<string> IgnoreChanges { get; } = new();
        public bool? Protect { get; set; }
    }

    public class ComponentResourceOptions : ResourceOptions { }

    public class CustomResourceOptions : ResourceOptions
    {
        public bool? DeleteBeforeReplace { get; set; }
        [JsonPropertyName("import")] public string ImportId { get; set; }
    }
}

public static class Snippets
{
    static void Show(object options) =>
        System.Console.WriteLine(JsonSerializer.Serialize(options, new JsonSerializerOptions(JsonSerializerDefaults.Web)));

    public static void Run()
    {
        // SNIPPETS
    }
}
