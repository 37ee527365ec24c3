/** The plain values that go into the engine and come out of it: settings, results, status and timeline. */
package cuzk4j.engine.model;
