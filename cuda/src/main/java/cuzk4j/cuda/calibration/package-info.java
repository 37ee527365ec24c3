/**
 * Measures once what an MSM's parts cost on a model of card, and remembers it. Start at {@link
 * cuzk4j.cuda.calibration.Calibration}.
 */
package cuzk4j.cuda.calibration;
