/** Multi-scalar multiplication: the sum of many points, each times its scalar. Start at {@link cuzk4j.cuda.msm.Msm}. */
package cuzk4j.cuda.msm;
