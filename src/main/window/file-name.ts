import { extname } from 'node:path'

/** Windows treats these names as devices, whatever extension follows. */
const DEVICE_NAME = /^(CON|PRN|AUX|NUL|(COM|LPT)[\d¹²³]|CONIN\$|CONOUT\$)(?= *(\.|$))/i

const MAX_STEM_LENGTH = 60
const MAX_EXTENSION_LENGTH = 12

/** Makes a name that every operating system accepts, since the file may be copied to another system. */
export function safeFileName(name: string): string {
  const cleaned = name
    .replace(/[\p{Cc}<>:"/\\|?*]+/gu, '-')
    .replace(/^[.\s]+|[.\s]+$/g, '')
    .replace(DEVICE_NAME, '$&_')
  const extension = extname(cleaned).slice(0, MAX_EXTENSION_LENGTH)
  const stemCharacters = Array.from(cleaned.slice(0, cleaned.length - extension.length))
  return stemCharacters.slice(0, MAX_STEM_LENGTH).join('') + extension
}
