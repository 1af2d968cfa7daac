import java.util.Map;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;

/** Writes 200 messages with each codec, in batches that span several of its blocks. */
class CompressedProducer {
  public static void main(String[] args) {
    for (String codec : new String[] {"gzip", "snappy", "lz4", "zstd"}) {
      Map<String, Object> config =
          Map.of("bootstrap.servers", args[0], "compression.type", codec, "batch.size", 500_000, "linger.ms", 500);
      try (var producer = new KafkaProducer<>(config, new StringSerializer(), new StringSerializer())) {
        for (int index = 0; index < 200; index++) {
          producer.send(new ProducerRecord<>(args[1], codec, index + "\u6458\u8981".repeat(200)));
        }
      }
    }
  }
}
