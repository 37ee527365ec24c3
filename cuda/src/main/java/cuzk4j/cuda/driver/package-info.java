/** The CUDA driver: cards, memory, streams and launches. Start at {@link cuzk4j.cuda.driver.Card}. */
package cuzk4j.cuda.driver;
