/**
 * What both bridges do with a task: hold its bytes, read its JSON, and get its proof whatever the daemon goes through.
 * Start at {@link cuzk4j.bridges.task.PatientProver}.
 */
package cuzk4j.bridges.task;
