package cuzk4j.engine.scheduler;

import cuzk4j.groth16.backend.BackendInfo;
import java.util.Map;

/**
 * The parts of a snapshot that are measured outside the scheduler.
 *
 * @param devices by card, for those that are open
 * @param loadProgress by key
 */
public record Readings(
        Map<Integer, BackendInfo> devices, Map<Long, Double> loadProgress, Availability files, long lostNotices) {}
