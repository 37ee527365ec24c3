/** Jobs, priorities, the memory budget and residency. */
package cuzk4j.engine;
