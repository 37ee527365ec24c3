package cuzk4j.cuda.task;

/**
 * What the parts of an MSM were measured to cost on one card and in one group, counted in that group's field
 * multiplications.
 *
 * @param affine one batched affine addition
 * @param perEntry making and sorting one entry
 */
public record Speeds(double affine, double perEntry) {}
