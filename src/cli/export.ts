import { basename, extname } from 'node:path'
import { type Command, Option } from 'commander'
import { MarginError } from '#core/errors'
import { crossValidate } from '#core/evaluate/cross-validation'
import { testHoldout, planOfModel } from '#core/evaluate/evaluate-model'
import { modelFacts } from '#core/pipeline/facts'
import { fingerprint } from '#core/table/fingerprint'
import { disclosureOf, type SqlDialect, sqlDialects, stemOf } from '#presentation/model-formats'
import type { Work } from '#core/work'
import type { ModelDocument } from '#files/model-file/model-file'
import { readModelFile } from '#files/model-file/read-model-file'
import { modelAsOnnx } from '#files/export/onnx/onnx'
import { readTable } from '#files/read/read-table'
import { fileSource } from '#files/read/bytes/source'
import { modelAsSql } from '#files/export/sql/sql'
import { checkWritable, writeSafely } from '#files/write-safely'
import { readOptionsOf, trainCommand } from '#operations/export/command'
import { composeReport, type TrainingData } from '#operations/export/report'
import { createEngine } from '#operations/threads/engine'
import { print, tell, TerminalWork, usage } from './terminal'

const formats = ['onnx', 'sql', 'html', 'command'] as const
type Format = (typeof formats)[number]

interface ExportFlags {
  format?: Format
  out?: string
  dialect?: SqlDialect
  table?: string
  data?: string
}

export function addExport(program: Command): void {
  program
    .command('export')
    .description('write a model as ONNX, as SQL, as a report, or as the command that fits it')
    .argument('<model>', 'a model file')
    .addOption(new Option('--format <format>', 'by default, from the ending of --out').choices(formats))
    .option('--out <file>', 'write there, and not to standard output (onnx needs it)')
    .addOption(new Option('--dialect <database>', 'sql: the database (default: sqlite)').choices(sqlDialects))
    .option('--table <name>', 'sql: the table to score, or schema.table (default: as the training file)')
    .option('--data <file>', 'html: the training file, for the charts of its rows')
    .action(exportModel)
}

function formatOf(flags: ExportFlags): Format {
  const ending = extname(flags.out ?? '')
    .slice(1)
    .toLowerCase()
  if (ending === 'pdf') throw usage('A PDF needs the window. Export html, and print that from a browser.')
  const format = flags.format ?? formats.find((name) => name === ending)
  if (!format) throw usage(`Say what to write with --format: ${formats.join(', ')}.`)
  if (format === 'onnx' && flags.out === undefined) throw usage('ONNX needs a file. Add --out.')
  const owners = { dialect: 'sql', table: 'sql', data: 'html' }
  for (const [flag, owner] of Object.entries(owners))
    if (flag in flags && format !== owner) throw usage(`--${flag} goes with --format ${owner}.`)
  return format
}

async function reportWithData(document: ModelDocument, file: string, work: Work): Promise<string> {
  const { model } = document
  const { table } = await readTable(fileSource(file), readOptionsOf(document), work)
  if (fingerprint(table) !== model.data.fingerprint) {
    throw new MarginError(
      'other-data',
      `“${basename(file)}” is not the table that this model was fitted on, “${model.data.name}”. Name that file, or leave out --data.`
    )
  }
  const engine = createEngine()
  try {
    const plan = planOfModel(table, model, engine)
    const tested: TrainingData['tested'] = async (source) =>
      source === 'holdout'
        ? testHoldout(plan, model, work)
        : (await crossValidate(plan, plan.trainingRows, plan.settings, work)).tested
    return await composeReport(document, { table, tested }, work)
  } finally {
    await engine.close()
  }
}

async function contentOf(
  document: ModelDocument,
  format: Format,
  flags: ExportFlags
): Promise<string | Uint8Array> {
  const { model } = document
  const { dialect = 'sqlite', table = stemOf(model.data.name), data } = flags
  if (format === 'onnx') return modelAsOnnx(model)
  if (format === 'sql') return modelAsSql(model, { dialect, table })
  if (format === 'html')
    return data === undefined
      ? composeReport(document, null, new TerminalWork())
      : reportWithData(document, data, new TerminalWork())
  const { line, caveats } = trainCommand(document)
  for (const caveat of caveats) tell(caveat)
  return `${line}\n`
}

async function exportModel(modelPath: string, flags: ExportFlags): Promise<void> {
  const format = formatOf(flags)
  const inputs = flags.data === undefined ? [modelPath] : [modelPath, flags.data]
  if (flags.out !== undefined) await checkWritable(flags.out, { inputs })
  const document = await readModelFile(modelPath)
  const content = await contentOf(document, format, flags)
  if (flags.out === undefined) print(String(content).trimEnd())
  else await writeSafely(flags.out, content, { inputs })
  if (format !== 'command')
    tell(
      `${flags.out === undefined ? '' : `Wrote ${flags.out}. `}${disclosureOf(format, modelFacts(document.model))}`
    )
}
