// Package pulumi declares the parts of the Go SDK that snippets use, and prints the options that it is given.
package pulumi

import (
	"encoding/json"
	"os"
)

type (
	String string
	URN    string
	ID     string
	Bool   bool
)

// As in the SDK, a bare string or bool is no input.
type (
	StringInput interface{ isString() }
	URNInput    interface{ isURN() }
	IDInput     interface{ isID() }
	BoolInput   interface{ isBool() }
)

func (String) isString() {}
func (URN) isURN()       {}
func (ID) isID()         {}
func (Bool) isBool()     {}

type Context struct{}

func (Context) Stack() string { return "dev" }

type Alias struct {
	URN       URNInput    `json:"urn"`
	Name      StringInput `json:"name"`
	Type      StringInput `json:"type"`
	Project   StringInput `json:"project"`
	ParentURN URNInput    `json:"parent"`
	NoParent  BoolInput   `json:"noParent"`
}

type ResourceOption struct {
	name  string
	value any
}

func Aliases(all []Alias) ResourceOption          { return ResourceOption{"aliases", all} }
func DeleteBeforeReplace(on bool) ResourceOption  { return ResourceOption{"deleteBeforeReplace", on} }
func IgnoreChanges(paths []string) ResourceOption { return ResourceOption{"ignoreChanges", paths} }
func Import(id IDInput) ResourceOption            { return ResourceOption{"import", id} }
func Protect(on bool) ResourceOption              { return ResourceOption{"protect", on} }

func Show(options ...ResourceOption) {
	all := map[string]any{}
	for _, option := range options {
		all[option.name] = option.value
	}
	if err := json.NewEncoder(os.Stdout).Encode(all); err != nil {
		panic(err)
	}
}
