import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.util.spi.ToolProvider;

/**
 * Runs {@code javac} and {@code jar} again and again in one JVM, where that takes a fraction of the time of a fresh start.
 *
 * <p>A request is a line of the tool's name and its arguments. Its answer is a line of the status and the output. A NUL
 * separates the parts of a line, and stands for a line break in the output.
 */
public final class ToolServer {
    private ToolServer() {}

    public static void main(String[] arguments) throws IOException {
        BufferedReader requests = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        for (String request; (request = requests.readLine()) != null;) {
            StringWriter output = new StringWriter();
            PrintWriter writer = new PrintWriter(output);
            String[] parts = request.split("\0", 2);
            int status = ToolProvider.findFirst(parts[0]).orElseThrow().run(writer, writer, parts[1].split("\0", -1));
            System.out.println(status + "\0" + output.toString().replace('\n', '\0'));
        }
    }
}
