package cuzk4j.cli.doctor;

import cuzk4j.command.terminal.FailureText;
import cuzk4j.groth16.backend.DeviceException;
import cuzk4j.support.Text;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.Objects;
import picocli.CommandLine.ParameterException;

/** Prints each finding as it is made, and counts the faults. */
final class Findings {
    /** Returns what it found if all is well, and throws if not. */
    interface Check {
        String run() throws IOException;
    }

    /** For a check that knows a better remedy than its usual one. */
    static final class Fault extends RuntimeException {
        private final String remedy;

        Fault(String text, String remedy) {
            super(text);
            this.remedy = remedy;
        }
    }

    private final PrintWriter out;
    private int faults;

    Findings(PrintWriter out) {
        this.out = out;
    }

    /** Returns whether the check passed. */
    boolean check(String subject, String remedy, Check check) {
        try {
            ok(subject, check.run());
            return true;
        } catch (ParameterException wrongUsage) {
            throw wrongUsage;
        } catch (IOException | RuntimeException | LinkageError e) {
            if (e instanceof DeviceException device) {
                fault(subject, String.valueOf(e.getMessage()), Objects.requireNonNullElse(device.remedy(), remedy));
            } else {
                fault(subject, FailureText.describe(e), e instanceof Fault known ? known.remedy : remedy);
            }
            return false;
        }
    }

    void ok(String subject, String text) {
        print("ok", subject, text);
    }

    /** Worth knowing, though nothing is wrong. */
    void note(String subject, String text) {
        print("note", subject, text);
    }

    /** The daemon would prove, but not as the operator expects. */
    void warning(String subject, String text, String remedy) {
        print("WARN", subject, text);
        print("", "", "remedy: " + remedy);
    }

    void fault(String subject, String text, String remedy) {
        faults++;
        print("FAIL", subject, text);
        print("", "", "remedy: " + remedy);
    }

    int faults() {
        return faults;
    }

    private void print(String verdict, String subject, String text) {
        text.lines().forEach(line -> out.printf("%-4s  %-13s %s%n", verdict, subject, Text.oneLine(line)));
    }
}
