package cuzk4j.engine.runtime;

import cuzk4j.engine.model.EngineException;
import cuzk4j.engine.model.Failure;
import cuzk4j.engine.model.Failure.Cause;
import cuzk4j.engine.scheduler.Event;
import cuzk4j.filecoin.vanilla.DamagedSectorsException;
import cuzk4j.filecoin.vanilla.InvalidRequestException;
import cuzk4j.groth16.OutOfDescriptorsException;
import cuzk4j.groth16.ParameterException;
import cuzk4j.groth16.backend.DeviceException;
import cuzk4j.groth16.backend.InsufficientMemoryException;
import cuzk4j.groth16.backend.UnsatisfiedException;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Says what each exception of the lower modules blames. */
public final class Failures {
    private static final Logger LOG = LoggerFactory.getLogger(Failures.class);

    private Failures() {}

    /** An exception that nothing is meant to throw is a defect, and is logged with its stack. */
    public static Failure of(Throwable thrown) {
        String message = Objects.requireNonNullElse(thrown.getMessage(), thrown.toString());
        return switch (thrown) {
            case EngineException known -> known.failure();
            case DamagedSectorsException damaged -> new Failure(Cause.INPUT, message, damaged.sectors());
            case InvalidRequestException _, UnsatisfiedException _ -> new Failure(Cause.INPUT, message);
            case ParameterException _ -> new Failure(Cause.PARAMETERS, message);
            case OutOfDescriptorsException _ -> Failure.forNow(Cause.HOST, message);
            case DeviceException _ -> new Failure(Cause.CARD, message);
            case InsufficientMemoryException _ -> new Failure(Cause.MEMORY, message);
            case OutOfMemoryError _ -> new Failure(Cause.MEMORY, "the host is out of memory: " + message);
            case CancellationException _ -> new Failure(Cause.CANCELLED, message);
            default -> {
                LOG.error("internal error", thrown);
                yield new Failure(Cause.INTERNAL, "internal error: " + thrown);
            }
        };
    }

    public static Event.CardLost cardLost(int card, Throwable thrown) {
        return new Event.CardLost(
                card, of(thrown).message(), thrown instanceof DeviceException device ? device.remedy() : null);
    }

    public static boolean losesCard(Throwable thrown) {
        return thrown instanceof DeviceException device && device.fatal();
    }
}
