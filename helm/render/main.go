// Stands in for "helm template" where Helm cannot be installed, on the template engine, functions and YAML library that
// Helm is built from. It knows only what this chart uses, and fails on anything else.
//
//	render RELEASE CHART [--namespace NAME] [--values FILE]...
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"text/template"

	"github.com/Masterminds/sprig"
	"github.com/xeipuuv/gojsonschema"
	"sigs.k8s.io/yaml"
)

type table = map[string]any

// chart is a chart's directory, and what templates know as .Files.
type chart string

func (c chart) Get(name string) string {
	return string(must(os.ReadFile(filepath.Join(string(c), name))))
}

func main() {
	if len(os.Args) < 3 {
		check(errors.New("usage: render RELEASE CHART [--namespace NAME] [--values FILE]..."))
	}
	release, files := os.Args[1], chart(os.Args[2])
	given := table{}
	namespace := flag.String("namespace", "default", "the release's namespace")
	flag.Func("values", "a file of values", func(name string) error {
		merge(given, parse(string(must(os.ReadFile(name)))), false)
		return nil
	})
	check(flag.CommandLine.Parse(os.Args[3:]))

	values := parse(files.Get("values.yaml"))
	merge(values, given, true)
	validate(values, files.Get("values.schema.json"))
	about := parse(files.Get("Chart.yaml"))
	fmt.Print(render(files, table{
		"Values":  values,
		"Files":   files,
		"Release": table{"Name": release, "Namespace": *namespace, "Service": "Helm"},
		"Chart":   table{"Name": about["name"], "Version": about["version"], "AppVersion": about["appVersion"]},
	}))
}

func render(files chart, context table) string {
	templates := template.New("").Option("missingkey=zero")
	include := func(name string, data any) (string, error) {
		var text strings.Builder
		err := templates.ExecuteTemplate(&text, name, data)
		return text.String(), err
	}
	functions := sprig.TxtFuncMap()
	delete(functions, "env")
	delete(functions, "expandenv")
	functions["include"] = include
	functions["fromYaml"] = parse
	functions["toYaml"] = func(value any) string { return strings.TrimSuffix(string(must(yaml.Marshal(value))), "\n") }
	functions["lookup"] = func(version, kind, namespace, name string) table { return table{} }
	functions["required"] = func(message string, value any) (any, error) {
		if value == nil || value == "" {
			return nil, errors.New(message)
		}
		return value, nil
	}
	must(templates.Funcs(functions).ParseGlob(filepath.Join(string(files), "templates", "*")))

	var manifests strings.Builder
	for _, entry := range must(os.ReadDir(filepath.Join(string(files), "templates"))) {
		if strings.HasPrefix(entry.Name(), "_") {
			continue
		}
		text := strings.ReplaceAll(must(include(entry.Name(), context)), "<no value>", "")
		for _, document := range strings.Split("\n"+text, "\n---") {
			if document = strings.TrimSpace(document); document != "" && entry.Name() != "NOTES.txt" {
				fmt.Fprintf(&manifests, "---\n# Source: %s/templates/%s\n%s\n", filepath.Base(string(files)), entry.Name(), document)
			}
		}
	}
	return manifests.String()
}

// A null takes away a default, and is otherwise a value like any other.
func merge(into, from table, overDefaults bool) {
	for key, value := range from {
		old, present := into[key]
		oldTable, wasTable := old.(table)
		newTable, isTable := value.(table)
		switch {
		case wasTable && isTable:
			merge(oldTable, newTable, overDefaults)
		case value == nil && present && overDefaults:
			delete(into, key)
		default:
			into[key] = value
		}
	}
}

func validate(values table, schema string) {
	result := must(gojsonschema.Validate(gojsonschema.NewStringLoader(schema), gojsonschema.NewGoLoader(values)))
	if !result.Valid() {
		check(fmt.Errorf("values don't meet the specifications of the schema: %v", result.Errors()))
	}
}

func parse(text string) table {
	parsed := table{}
	check(yaml.Unmarshal([]byte(text), &parsed))
	return parsed
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		fmt.Fprintln(os.Stderr, "Error:", err)
		os.Exit(1)
	}
}
