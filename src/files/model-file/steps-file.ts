// Writes and reads the file of `margin prepare --save-steps`.
import { z } from 'zod'
import { MarginError } from '#core/errors'
import { quoted } from '#core/phrases'
import type { StepsDocument } from '#core/steps/document'
import { encodingByMark, textDecoder } from '../read/bytes/encoding'
import { fileSource } from '../read/bytes/file-source'
import { firstBytes } from '../read/bytes/source'
import { stepsDocument } from './version-3-steps'

const FORMAT = 'margin-steps'
const VERSION = 1
const MAX_BYTES = 200e6

const envelope = z.looseObject({ format: z.literal(FORMAT), version: z.number() })

export function encodeStepsFile(document: StepsDocument): string {
  return `${JSON.stringify({ format: FORMAT, version: VERSION, ...document }, null, 2)}\n`
}

function parseOrNull(text: string): unknown {
  try {
    return JSON.parse(text)
  } catch {
    return null
  }
}

export async function readStepsFile(path: string): Promise<StepsDocument> {
  const source = fileSource(path)
  const name = quoted(source.name)
  const bytes = await firstBytes(source.stream(), MAX_BYTES)
  const header = envelope.safeParse(parseOrNull(textDecoder(encodingByMark(bytes)).decode(bytes)))
  if (!header.success)
    throw new MarginError(
      'not-steps',
      `${name} is not a steps file. Make one with “margin prepare --save-steps”.`
    )
  if (header.data.version !== VERSION)
    throw new MarginError(
      'newer-steps',
      `${name} was written by a newer version of Margin. Update Margin to use it.`
    )
  const parsed = stepsDocument.safeParse(header.data)
  if (parsed.success) return parsed.data
  const place = parsed.error.issues[0].path.join('.')
  throw new MarginError('damaged-steps', `In ${name}, “${place}” is missing or wrong.`)
}
