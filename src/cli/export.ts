// The `margin export` command.

import { basename } from 'node:path'
import { type Command, Option } from 'commander'
import { MarginError, usage } from '#core/errors'
import { withAddedFormulas } from '#core/formulas/compute'
import { modelFacts } from '#core/pipeline/facts'
import { fingerprint } from '#core/table/fingerprint'
import type { Table } from '#core/table/table'
import type { Work } from '#core/work'
import type { ModelDocument } from '#files/model-file/document'
import { readModelFile } from '#files/model-file/read-model-file'
import { fileSource } from '#files/read/bytes/file-source'
import { readTable } from '#files/read/read-table'
import { checkEnding, endingOf } from '#files/write/endings'
import { checkWritable, writeSafely } from '#files/write-safely'
import { Evaluator } from '#operations/evaluate'
import { readOptionsOf, trainCommand } from '#operations/export/command'
import { exportCaveats, type ExportSource, modelExports } from '#operations/export/model'
import { createEngine } from '#operations/threads/engine'
import { describeDisclosure } from '#presentation/disclosure'
import { extensionOf, type SqlDialect, sqlDialects, stemOf } from '#presentation/model-formats'
import { print, tell, TerminalWork } from './terminal'

const formats = ['onnx', 'sql', 'html', 'page', 'command'] as const
type Format = (typeof formats)[number]

interface ExportFlags {
  format?: Format
  out?: string
  dialect?: SqlDialect
  table?: string
  note?: boolean
  naturalTypes?: boolean
  doubles?: boolean
  data?: string
}

export function addExport(program: Command): void {
  program
    .command('export')
    .description(
      'write a model as ONNX, as SQL, as a report, as a page that scores rows, or as the command that fits it'
    )
    .argument('<model>', 'a model file')
    .addOption(new Option('--format <format>', 'by default, from the ending of --out').choices(formats))
    .option('--out <file>', 'write there, and not to standard output (onnx needs it)')
    .addOption(new Option('--dialect <database>', 'sql: the database (default: sqlite)').choices(sqlDialects))
    .option('--table <name>', 'sql: the table to score, or schema.table (default: as the training file)')
    .option('--note', 'sql: add a column that names the cells that the query could not read')
    .option('--natural-types', 'sql: the table stores numbers and dates as such, not in the file’s notation')
    .option('--doubles', 'onnx: take numbers and dates as doubles, not as floats')
    .option('--data <file>', 'html: the training file, for the charts of its rows')
    .action(exportModel)
}

/** The format that each of these flags requires. */
const FORMAT_OF_FLAG = {
  dialect: 'sql',
  table: 'sql',
  note: 'sql',
  'natural-types': 'sql',
  doubles: 'onnx',
  data: 'html'
}

/** Returns the format from --format, or from the extension of --out. Throws if another flag does not apply to it. */
function chooseFormat(flags: ExportFlags): Format {
  const ending = endingOf(flags.out ?? '')
  if (ending === 'pdf') throw usage('A PDF needs the window. Export html, and print that from a browser.')
  const format = flags.format ?? formats.find((name) => name === ending && name !== 'page')
  if (!format) throw usage(`Say what to write with --format: ${formats.join(', ')}.`)
  if (flags.out !== undefined && format !== 'command') checkEnding(flags.out, extensionOf(format))
  if (format === 'onnx' && flags.out === undefined) throw usage('ONNX needs a file. Add --out.')
  for (const [flag, neededFormat] of Object.entries(FORMAT_OF_FLAG))
    if (new Option(`--${flag}`).attributeName() in flags && format !== neededFormat)
      throw usage(`--${flag} goes with --format ${neededFormat}.`)
  return format
}

async function readTrainingTable(document: ModelDocument, file: string, work: Work): Promise<Table> {
  const { data } = document.model
  const { table } = await readTable(fileSource(file), readOptionsOf(document), work)
  if (fingerprint(table) === data.fingerprint) return withAddedFormulas(table, data.formulas)
  throw new MarginError(
    'other-data',
    `“${basename(file)}” does not give the table that this model was fitted on, “${data.name}”. ` +
      'Either it is another file, or it has changed, or an earlier version of Margin read it differently. ' +
      'Name the training file, fit the model again with “margin train --like”, or leave out --data.'
  )
}

function formatOptions({ model }: ModelDocument, flags: ExportFlags): Pick<ExportSource, 'sql' | 'onnx'> {
  const { dialect = 'sqlite', table = stemOf(model.data.name), note, naturalTypes, doubles = false } = flags
  return { sql: { dialect, table, note, naturalTypes }, onnx: { doubles } }
}

async function renderModel(
  document: ModelDocument,
  format: Exclude<Format, 'command'>,
  flags: ExportFlags
): Promise<string | Uint8Array> {
  const { model } = document
  const work = new TerminalWork()
  const engine = createEngine()

  async function data(): Promise<Evaluator | null> {
    if (flags.data === undefined) return null
    return new Evaluator(await readTrainingTable(document, flags.data, work), model, engine, work)
  }

  try {
    return await modelExports[format](
      {
        model,
        ...formatOptions(document, flags),
        document: async () => document,
        data,
        warmStarted: false
      },
      work
    )
  } catch (error) {
    if (!(error instanceof MarginError) || error.code !== 'notation-not-in-sql') throw error
    throw new MarginError(error.code, `${error.message} To do so, add --natural-types.`)
  } finally {
    await engine.close()
  }
}

async function exportModel(modelPath: string, flags: ExportFlags): Promise<void> {
  const format = chooseFormat(flags)
  const { out } = flags
  const inputs = flags.data === undefined ? [modelPath] : [modelPath, flags.data]
  if (out !== undefined) await checkWritable(out, { inputs })
  const document = await readModelFile(modelPath)

  async function output(content: string | Uint8Array): Promise<void> {
    if (out === undefined) print(String(content).trimEnd())
    else await writeSafely(out, content, { inputs })
  }

  if (format === 'command') {
    const { line, caveats } = trainCommand(document)
    for (const caveat of caveats) tell(caveat)
    return output(`${line}\n`)
  }
  const content = await renderModel(document, format, flags)
  tell(describeDisclosure(format, modelFacts(document.model), { withData: flags.data !== undefined }))
  await output(content)
  if (out !== undefined) tell(`Wrote ${out}.`)
  for (const caveat of exportCaveats(format, document, formatOptions(document, flags))) tell(caveat)
}
