package cuzk4j.filecoin.vanilla;

/** The request is at fault, so sending it again cannot help. The message names the field or the place in it. */
public class InvalidRequestException extends RuntimeException {
    public InvalidRequestException(String message) {
        super(message);
    }

    public InvalidRequestException(String message, Throwable cause) {
        super(message, cause);
    }
}
