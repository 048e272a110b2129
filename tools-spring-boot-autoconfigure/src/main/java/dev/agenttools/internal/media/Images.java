package dev.agenttools.internal.media;

import java.awt.image.BufferedImage;
import java.awt.image.DataBuffer;
import java.awt.image.RenderedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import javax.imageio.ImageIO;
import javax.imageio.stream.ImageOutputStream;
import javax.imageio.stream.MemoryCacheImageOutputStream;

/** Writes and copies AWT's images. This class loads only where the runtime has them. */
public final class Images {

    private Images() {}

    static boolean isImage(Class<?> type) {
        return RenderedImage.class.isAssignableFrom(type);
    }

    /** The bytes that a {@link BufferedImage} takes. */
    public static long memoryOf(Object image) {
        DataBuffer pixels = ((BufferedImage) image).getRaster().getDataBuffer();
        return (long) pixels.getSize()
                * pixels.getNumBanks()
                * DataBuffer.getDataTypeSize(pixels.getDataType())
                / Byte.SIZE;
    }

    /** A copy of a {@link BufferedImage} with pixels of its own. */
    public static Object copyOf(Object value) {
        BufferedImage image = (BufferedImage) value;
        return new BufferedImage(
                image.getColorModel(),
                image.copyData(image.getRaster().createCompatibleWritableRaster()),
                image.isAlphaPremultiplied(),
                null);
    }

    static MediaSource read(Object image, long maxBytes) {
        ByteArrayOutputStream png = new ByteArrayOutputStream();
        // Given a plain stream, ImageIO would buffer in a temporary file.
        try (ImageOutputStream out = new BoundedOutput(png, maxBytes)) {
            if (!ImageIO.write((RenderedImage) image, "png", out)) {
                return new MediaSource.Text("[Media left out: the image's pixels cannot be written as PNG.]");
            }
        } catch (TooLarge ex) {
            return MediaSource.TOO_LARGE;
        } catch (IOException ex) {
            throw new UncheckedIOException(ex);
        }
        return MediaSource.of("image/png", png.toByteArray(), null, maxBytes);
    }

    /** Stops the encoder at the limit, so that a huge image costs no more than one that just fits. */
    private static final class BoundedOutput extends MemoryCacheImageOutputStream {

        private final long maxBytes;

        BoundedOutput(ByteArrayOutputStream out, long maxBytes) {
            super(out);
            this.maxBytes = maxBytes;
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            if (getStreamPosition() > maxBytes) {
                throw new TooLarge();
            }
            super.write(bytes, offset, length);
        }
    }

    @SuppressWarnings("serial")
    private static final class TooLarge extends RuntimeException {}
}
