// The flags that say where a command writes its rows, and in which format.
import { type Command, Option } from 'commander'
import { usage } from '#core/errors'
import {
  type OutputFormat,
  outputFormatDetails,
  outputFormats,
  type OutputRows
} from '#core/table/output-formats'
import { checkEnding, endingOf } from '#files/write/endings'
import { encodeRowsAs, writeRows } from '#files/write/write-rows'
import { streamOutput } from './standard-output'

export interface OutputFlags {
  out?: string
  format?: OutputFormat
}

const FORMAT_BY_ENDING = new Map<string, OutputFormat>([
  ['', 'csv'],
  ['txt', 'csv'],
  ['csv', 'csv'],
  ['xlsx', 'xlsx'],
  ['parquet', 'parquet']
])

export function addOutputFlags(command: Command): Command {
  return command
    .option('--out <file>', 'write there, and not to standard output')
    .addOption(new Option('--format <format>', 'by default, from the ending of --out').choices(outputFormats))
}

export function outputFormatOf({ out, format }: OutputFlags): OutputFormat {
  const ending = endingOf(out ?? '')
  const chosen = format ?? FORMAT_BY_ENDING.get(ending)
  if (!chosen)
    throw usage(
      `Margin does not write .${ending} files. End the name in .csv, .xlsx or .parquet, or give --format.`
    )
  const { extension } = outputFormatDetails[chosen]
  if (out !== undefined) checkEnding(out, extension)
  else if (extension !== 'csv')
    throw usage(`${extension === 'xlsx' ? 'A workbook' : 'Parquet'} needs a file. Add --out.`)
  return chosen
}

/** `inputs` are the files that must not be overwritten. */
export function outputRowsTo(flags: OutputFlags, rows: OutputRows, inputs: string[]): Promise<void> {
  const format = outputFormatOf(flags)
  if (flags.out === undefined) return streamOutput(encodeRowsAs(format, rows))
  return writeRows(flags.out, format, rows, { inputs })
}
