/** A card and a clock for tests of the engine and of the modules above it. Start at {@link cuzk4j.engine.fake.FakeCard}. */
package cuzk4j.engine.fake;
