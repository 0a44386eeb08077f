// A project's files are held as base64.

export const base64Of = (bytes) => btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
export const bytesOf = (content) => Uint8Array.from(atob(content), (letter) => letter.charCodeAt(0));
export const base64 = (text) => base64Of(new TextEncoder().encode(text));
export const textOf = (content) => new TextDecoder().decode(bytesOf(content));
