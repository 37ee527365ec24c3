package cuzk4j.engine.model;

import java.time.Duration;

/** The answer to a preload: whether every card had the key already, and how long the caller waited. */
public record Preloaded(boolean alreadyLoaded, Duration loadTime) {}
