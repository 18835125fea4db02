// Package pysys holds the test of the Python adaptor in this folder, which runs public Apama test suites on weir.
package pysys
