/**
 * Filecoin's three circuits. Each is one method over a constraint system, which serves both to compile it and to fill a
 * witness. Values come through suppliers, which compiling never calls. The order of every statement that allocates or
 * constrains is fixed by the ceremony's keys. / Start at {@link cuzk4j.filecoin.circuit.PostCircuit}, the simplest.
 */
package cuzk4j.filecoin.circuit;
