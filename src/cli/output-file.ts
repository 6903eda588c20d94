// The flags that say where a command writes its rows, and in which format.
import { type Command, Option } from 'commander'
import { usage } from '#core/errors'
import { type OutputFormat, outputFormats } from '#core/table/output-formats'
import type { RowBatches } from '#files/write/csv'
import { encodeRowsAs, writeRows } from '#files/write/write-rows'
import { streamOutput } from './standard-output'

export interface OutputFlags {
  out?: string
  format?: OutputFormat
}

export function addOutputFlags(command: Command): Command {
  return command
    .option('--out <file>', 'write there, and not to standard output')
    .addOption(
      new Option('--format <format>', 'by default csv, or xlsx if --out ends in .xlsx').choices(outputFormats)
    )
}

export function outputFormatOf({ out, format }: OutputFlags): OutputFormat {
  const chosen = format ?? (out?.toLowerCase().endsWith('.xlsx') ? 'xlsx' : 'csv')
  if (chosen === 'xlsx' && out === undefined) throw usage('A workbook needs a file. Add --out.')
  return chosen
}

/** `inputs` are the files that must not be overwritten. */
export function outputRowsTo(flags: OutputFlags, rows: RowBatches, inputs: string[]): Promise<void> {
  const format = outputFormatOf(flags)
  if (flags.out === undefined) return streamOutput(encodeRowsAs(format, rows))
  return writeRows(flags.out, format, rows, { inputs })
}
