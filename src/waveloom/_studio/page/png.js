// Writes a PNG without compression. A canvas would do it too, but rounds the colour of every translucent pixel.

const MOST_IN_BLOCK = 0xffff;
const SIGNATURE = [0x89, 0x50, 0x4e, 0x47, 0x0d, 0x0a, 0x1a, 0x0a];

const CRC_OF_BYTE = Array.from({ length: 256 }, (_, byte) => {
  let crc = byte;
  for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
  return crc;
});

const bigEndian = (word) => [24, 16, 8, 0].map((shift) => (word >>> shift) & 255);
const littleEndian = (half) => [half & 255, (half >>> 8) & 255];

function chunk(type, data) {
  const body = [...new TextEncoder().encode(type)].concat(data);
  const crc = body.reduce((sum, byte) => CRC_OF_BYTE[(sum ^ byte) & 255] ^ (sum >>> 8), -1);
  return bigEndian(data.length).concat(body, bigEndian(~crc));
}

// A zlib stream of stored blocks.
function stored(bytes) {
  let [stream, low, high] = [[0x78, 0x01], 1, 0];
  for (let start = 0; start < bytes.length; start += MOST_IN_BLOCK) {
    const block = bytes.slice(start, start + MOST_IN_BLOCK);
    const isLast = start + block.length === bytes.length;
    stream = stream.concat(Number(isLast), littleEndian(block.length), littleEndian(~block.length), block);
  }
  for (const byte of bytes) {
    low = (low + byte) % 65521;
    high = (high + low) % 65521;
  }
  return stream.concat(bigEndian((high << 16) | low));
}

// From rows of colours, each "#rrggbb" or "#rrggbbaa".
export function png(rows) {
  const lines = [];
  for (const row of rows) {
    lines.push(0); // no filter
    for (const colour of row) lines.push(...bigEndian(parseInt(colour.slice(1).padEnd(8, "f"), 16)));
  }
  const header = [...bigEndian(rows[0].length), ...bigEndian(rows.length), 8, 6, 0, 0, 0]; // 8 bits each of RGBA
  return SIGNATURE.concat(chunk("IHDR", header), chunk("IDAT", stored(lines)), chunk("IEND", []));
}
