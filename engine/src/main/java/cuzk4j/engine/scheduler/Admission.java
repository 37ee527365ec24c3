package cuzk4j.engine.scheduler;

import cuzk4j.engine.model.JobResult;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * What a caller gets at once.
 *
 * @param newJob the job that needs this request's bytes; empty if the caller joined one or was refused
 * @param result a kept result or a refusal. Otherwise one {@link Command.Answer} follows, unless the caller leaves.
 */
public record Admission(
        long ticket, String jobId, int queuePosition, OptionalLong newJob, Optional<JobResult> result) {}
