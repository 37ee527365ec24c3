/** The tests that every back end must pass, and their circuit. Other modules get them from this module's test jar. */
package cuzk4j.groth16.contract;
