/** Daemons and tasks for the tests of both bridges. Start at {@link cuzk4j.bridges.rig.ScriptedDaemon}. */
package cuzk4j.bridges.rig;
