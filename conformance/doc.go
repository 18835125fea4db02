// Package conformance holds the cases that pin the language, one folder for each topic. Its test runs them all,
// with optimisations on and off. Package casetest describes their form.
package conformance
