/** Commands, progress and benchmarks. */
package cuzk4j.cli;
