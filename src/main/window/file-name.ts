import { extname } from 'node:path'

/** Windows takes these for devices, whatever follows a dot. */
const DEVICE = /^(CON|PRN|AUX|NUL|(COM|LPT)[\d¹²³]|CONIN\$|CONOUT\$)(?= *(\.|$))/i

/** A name that every system accepts, since files travel between them. */
export function safeFileName(name: string): string {
  const plain = name
    .replace(/[\p{Cc}<>:"/\\|?*]+/gu, '-')
    .replace(/^[.\s]+|[.\s]+$/g, '')
    .replace(DEVICE, '$&_')
  const extension = extname(plain).slice(0, 12)
  const stem = Array.from(plain.slice(0, plain.length - extension.length))
  return stem.slice(0, 60).join('') + extension
}
