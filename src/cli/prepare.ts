// The `margin prepare` command, which makes one table of raw files.
import { dirname, relative, resolve, sep } from 'node:path'
import type { Command } from 'commander'
import { MarginError, usage } from '#core/errors'
import { noMemo } from '#core/memo'
import { counted, unusedName } from '#core/phrases'
import { checkTypedStep } from '#core/steps/check-typed'
import { withRoundedValues } from '#core/steps/columns'
import type { TableReading } from '#core/steps/document'
import { runStep, StepError, stepError } from '#core/steps/run'
import { type Step, stepSchema } from '#core/steps/step'
import type { Table } from '#core/table/table'
import type { Work } from '#core/work'
import { encodeStepsFile } from '#files/model-file/steps-file'
import { checkWritable, writeSafely } from '#files/write-safely'
import { tableRows } from '#files/write/write-rows'
import {
  addFileFlags,
  type FileFlags,
  type FilesTable,
  loadSteps,
  locateJoinedTables,
  readFiles,
  readJoinedTable,
  readStepInputs,
  type StepInputs,
  tablesByName,
  tellEffect
} from './input-files'
import { addOutputFlags, type OutputFlags, outputFormatOf, outputRowsTo } from './output-file'
import { addReadFlags, readOptionsFrom } from './read-flags'
import { addStepFlags, readStep, type StepFlags } from './step-flags'
import { tell, TerminalWork, warn } from './terminal'

interface PrepareFlags extends FileFlags, OutputFlags {
  steps?: string
  saveSteps?: string
  fileColumn?: string
}

export function addPrepare(program: Command): void {
  const command = program
    .command('prepare')
    .description('stack, join, summarise and correct raw files into one table')
    .argument('<files...>', 'files, a folder or a zip archive, which are stacked by column name')
  addOutputFlags(command)
    .option('--steps <file>', 'run these saved steps, before any that the flags give')
    .option('--save-steps <file>', 'write the steps as JSON')
    .option('--file-column <name>', 'add a column that names each row’s file')
  const stepFlags = addStepFlags(command)
  addReadFlags(addFileFlags(command)).action((paths: string[], flags: PrepareFlags) =>
    prepare(paths, flags, stepFlags)
  )
}

/** Runs steps one at a time, and keeps the table and the steps that have made it so far. */
class StepRunner {
  table: Table
  readonly steps: Step[] = []
  readonly joined: FilesTable[]

  constructor(
    readonly inputs: StepInputs,
    private readonly work: Work
  ) {
    this.table = inputs.main.table
    this.joined = [...inputs.joined]
  }

  async run(step: Step): Promise<void> {
    const index = this.steps.push(step) - 1
    if (step.off) return
    const context = { tables: tablesByName(this.joined), memo: noMemo, work: this.work }
    const { table, effect } = await runStep(this.table, step, context).catch((error: unknown) => {
      throw withAdvice(stepError(error, step, index))
    })
    this.table = table
    tellEffect(step, effect)
  }

  /** Makes a step from its flags, and runs it. Its defaults depend on the table that the earlier steps gave. */
  async runFlags(flags: StepFlags): Promise<void> {
    const other = flags.flag === '--join' ? await this.readOtherTable(flags.text) : null
    let step: Step
    try {
      step = checked(readStep(flags, { table: this.table, other }), flags)
      checkTypedStep(this.table, step, tablesByName(this.joined))
    } catch (error) {
      throw error instanceof MarginError ? new StepError(this.steps.length, error) : error
    }
    await this.run(step)
  }

  private async readOtherTable(path: string): Promise<Table & { name: string }> {
    const read = await readJoinedTable(path, undefined, this.work)
    const taken = [this.inputs.main, ...this.joined].map(({ reading }) => reading.name)
    const name = unusedName(read.reading.name, taken)
    this.joined.push({ ...read, reading: { ...read.reading, name } })
    return { ...read.table, name }
  }
}

function checked(step: Step, { flag }: StepFlags): Step {
  const parsed = stepSchema.safeParse(step)
  if (parsed.success) return parsed.data
  const [{ path, message }] = parsed.error.issues
  throw usage(`The step of ${flag} has a wrong value for “${String(path.at(-1))}”. ${message}.`)
}

function withAdvice(error: unknown): unknown {
  if (!(error instanceof MarginError) || error.code !== 'repeated-keys') return error
  return new MarginError(
    error.code,
    `${error.message} To summarise them, add a measure such as --measure 'rows=COUNT()'.`
  )
}

async function readInputs(
  paths: string[],
  flags: PrepareFlags,
  excluded: string[],
  work: Work
): Promise<StepInputs & { savedSteps: Step[] }> {
  const { allSheets, fileColumn } = flags
  const request = { paths, options: readOptionsFrom(flags), allSheets, fileColumn, excluded }
  if (flags.steps === undefined) {
    // This refuses --table, which only saved steps can use.
    locateJoinedTables({ tables: [], steps: [] }, flags)
    return { main: await readFiles(request, work), joined: [], savedSteps: [] }
  }
  const document = await loadSteps(flags.steps)
  return { ...(await readStepInputs(document, { ...request, flags }, work)), savedSteps: document.steps }
}

/** Writes a joined table's path relative to the steps file, so that a folder with both can be moved. */
function relativeTo(stepsPath: string, reading: TableReading): TableReading {
  if (reading.path === undefined) return reading
  return { ...reading, path: relative(dirname(resolve(stepsPath)), reading.path).replaceAll(sep, '/') }
}

async function prepare(paths: string[], flags: PrepareFlags, stepFlags: StepFlags[]): Promise<void> {
  const { out, saveSteps } = flags
  // Reports a mistake in --out or --format before any file is read.
  outputFormatOf(flags)
  const joinedPaths = stepFlags.filter(({ flag }) => flag === '--join').map(({ text }) => text)
  const outputs = [out, saveSteps].filter((path) => path !== undefined)
  for (const path of outputs) await checkWritable(path, { inputs: [...paths, ...joinedPaths] })

  const work = new TerminalWork()
  const inputs = await readInputs(paths, flags, [...joinedPaths, ...outputs], work)
  warn(inputs.main.warnings)
  const runner = new StepRunner(inputs, work)
  for (const step of inputs.savedSteps) await runner.run(step)
  for (const step of stepFlags) await runner.runFlags(step)

  const { table, steps, joined } = runner
  const read = [inputs.main, ...joined]
  const inputPaths = read.flatMap((files) => files.paths)
  if (saveSteps !== undefined) {
    const tables = read.map(({ reading }) => relativeTo(saveSteps, reading))
    await writeSafely(saveSteps, encodeStepsFile({ tables, steps }), { inputs: inputPaths })
  }
  const columns = table.columns.map((column) => (column.computed ? withRoundedValues(column) : column))
  await outputRowsTo(flags, tableRows({ ...table, columns }, work), inputPaths)
  if (out !== undefined)
    tell(`Wrote ${counted(table.rowCount, 'row')} of ${counted(columns.length, 'column')} to ${out}.`)
}
