// Checks that a file name's extension matches the format that is written.
import { extname } from 'node:path'
import { usage } from '#core/errors'
import { quoted } from '#core/phrases'

/** The endings by which other programs expect a particular format. */
const FORMAT_ENDINGS = new Set(
  'csv tsv xlsx xlsm xls xlsb ods parquet feather arrow json jsonl xml html pdf png onnx sql gz zip'.split(
    ' '
  )
)

/** Returns a path's ending in lower case, without its dot. It is empty if there is none. */
export const endingOf = (path: string): string => extname(path).slice(1).toLowerCase()

/** Throws if the path's ending promises another format than the one whose ending is `extension`. */
export function checkEnding(path: string, extension: string): void {
  const ending = endingOf(path)
  if (ending !== extension && FORMAT_ENDINGS.has(ending))
    throw usage(
      `The name ends in ${quoted(`.${ending}`)}, but the file would be ${extension.toUpperCase()}. End the name in .${extension}, or choose another format.`
    )
}
