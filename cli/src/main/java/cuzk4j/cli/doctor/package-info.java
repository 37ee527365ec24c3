/** Whether this host can prove, and what to do if not. Start at {@link cuzk4j.cli.doctor.DoctorCommand}. */
package cuzk4j.cli.doctor;
