/**
 * The plain values that go into the engine and come out of it: settings, results, status and timeline. Start at {@link
 * cuzk4j.engine.model.Snapshot}.
 */
package cuzk4j.engine.model;
