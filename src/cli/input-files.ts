// Reads the files that a command names as one table, and the tables that its steps join.
import { stat } from 'node:fs/promises'
import { basename, dirname, resolve } from 'node:path'
import { type Command, Option } from 'commander'
import { usage } from '#core/errors'
import { findNamed } from '#core/named'
import { quoted, quotedList } from '#core/phrases'
import { columnNotations, type StepsDocument, type TableReading } from '#core/steps/document'
import type { StepEffect } from '#core/steps/run'
import { activeSteps, joinedTables, type Step } from '#core/steps/step'
import type { ReadOptions, ReadWarning } from '#core/table/read-options'
import type { Table } from '#core/table/table'
import type { Work } from '#core/work'
import { readStepsFile } from '#files/model-file/steps-file'
import { fileSource } from '#files/read/bytes/file-source'
import { type ListedFile, listFolder } from '#files/read/list-folder'
import { shellLine } from '#operations/shell-words'
import { type Part, partsOf } from '#operations/stack/parts'
import { readStack, stackParts } from '#operations/stack/read-parts'
import { stemOf } from '#presentation/model-formats'
import { describeEffect, describeStep, describeStepNote } from '#presentation/steps'
import { tell, warn } from './terminal'

export interface FileFlags {
  allSheets?: boolean
  /** Each is NAME=FILE. */
  table?: string[]
}

/** A table that was read from files. `reading` records how, so that later files can be read in the same way. */
export interface FilesTable {
  table: Table
  reading: TableReading
  warnings: ReadWarning[]
  /** Every file that was read, which no output may overwrite. */
  paths: string[]
}

export interface FilesRequest {
  paths: string[]
  options?: ReadOptions
  allSheets?: boolean
  fileColumn?: string | null
  /** How this table's earlier files were read. The new files are read in the same way. */
  earlier?: TableReading
  /** Files that a folder may hold, but that are not among its parts, such as the command's own output. */
  excluded?: string[]
}

export function addFileFlags(command: Command): Command {
  const group = 'Several files:'
  return command
    .addOption(new Option('--all-sheets', 'stack every sheet of a workbook').helpGroup(group))
    .addOption(
      new Option('--table <name=file>', 'the file of a table that the steps join (repeatable)')
        .argParser((text: string, earlier: string[] = []) => [...earlier, text])
        .helpGroup(group)
    )
}

async function isFolder(path: string): Promise<boolean> {
  return (await stat(path).catch(() => null))?.isDirectory() ?? false
}

/** True if the command names one file, and not several files, a folder or all the sheets of a workbook. */
export async function isSingleFile(paths: string[], flags: FileFlags): Promise<boolean> {
  return paths.length === 1 && !flags.allSheets && !(await isFolder(paths[0]))
}

async function listFiles({ paths, excluded = [] }: FilesRequest): Promise<ListedFile[]> {
  const excludedPaths = new Set(excluded.map((path) => resolve(path)))
  const files: ListedFile[] = []
  for (const path of paths) {
    if (await isFolder(path)) {
      const listed = await listFolder(path, basename(resolve(path)))
      files.push(...listed.filter((file) => !excludedPaths.has(resolve(file.path))))
    } else {
      files.push({ path, name: basename(path) })
    }
  }
  if (files.length === 0) throw usage('There is no file to read.')
  return files
}

/** Lists the tables to stack, and the files that hold them. */
export async function listParts(
  request: FilesRequest,
  work: Work
): Promise<{ parts: Part[]; paths: string[] }> {
  const { options = {}, allSheets = false } = request
  const files = await listFiles(request)
  const parts: Part[] = []
  for (const { path, name } of files)
    parts.push(...(await partsOf({ source: fileSource(path, name), options }, { allSheets }, work)))
  return { parts, paths: files.map(({ path }) => path) }
}

export async function readFiles(request: FilesRequest, work: Work): Promise<FilesTable> {
  const { earlier } = request
  const { parts, paths } = await listParts(request, work)
  const { files, warnings } = await readStack(parts, { earlier }, work)
  const fileColumn = request.fileColumn ?? earlier?.fileColumn ?? null
  const reading = {
    name: earlier?.name ?? stemOf(basename(resolve(request.paths[0]))),
    fileColumn,
    options: files[files.length - 1].options,
    columns: columnNotations(files.map(({ table }) => table))
  }
  return { table: stackParts(files, fileColumn), reading, warnings, paths }
}

/** Reads a file of steps, and makes the paths in it absolute. */
export async function loadSteps(path: string): Promise<StepsDocument> {
  const { tables, steps } = await readStepsFile(path)
  const located = tables.map((table) =>
    table.path ? { ...table, path: resolve(dirname(path), table.path) } : table
  )
  return { tables: located, steps }
}

/** Finds the file of each table that the steps join: by --table, or else where it was when the steps were saved. */
export function locateJoinedTables(
  { tables, steps }: StepsDocument,
  flags: FileFlags
): (TableReading & { path: string })[] {
  const names = joinedTables(activeSteps(steps))
  const given = (flags.table ?? []).map((text) => {
    const name = names.find((candidate) => text.startsWith(`${candidate}=`))
    if (name !== undefined) return { name, path: text.slice(name.length + 1) }
    const advice = names.length > 0 ? `The steps join ${quotedList(names)}.` : 'No saved step joins a table.'
    throw usage(`--table takes NAME=FILE for a joined table, not “${text}”. ${advice}`)
  })
  return names.map((name) => {
    const reading = findNamed(tables, name) ?? { name, fileColumn: null, options: {}, columns: [] }
    const path = findNamed(given, name)?.path ?? reading.path
    if (path !== undefined) return { ...reading, path }
    throw usage(
      `The steps join the table ${quoted(name)}. Name its file with --table ${shellLine([`${name}=FILE`])}.`
    )
  })
}

export async function readJoinedTable(
  path: string,
  earlier: TableReading | undefined,
  work: Work
): Promise<FilesTable> {
  const read = await readFiles({ paths: [path], earlier }, work)
  warn(read.warnings.map(({ code, message }) => ({ code, message: `${quoted(basename(path))}: ${message}` })))
  return { ...read, reading: { ...read.reading, path: resolve(path) } }
}

/** The tables that saved steps start from. */
export interface StepInputs {
  main: FilesTable
  joined: FilesTable[]
}

/** Reads new files as the files of saved steps were read. */
export async function readStepInputs(
  document: StepsDocument,
  request: FilesRequest & { flags: FileFlags },
  work: Work
): Promise<StepInputs> {
  const located = locateJoinedTables(document, request.flags)
  const excluded = [...(request.excluded ?? []), ...located.map(({ path }) => path)]
  const main = await readFiles({ ...request, excluded, earlier: document.tables[0] }, work)
  const joined: FilesTable[] = []
  for (const reading of located) joined.push(await readJoinedTable(reading.path, reading, work))
  return { main, joined }
}

export function tablesByName(joined: FilesTable[]): Map<string, Table> {
  return new Map(joined.map(({ reading, table }) => [reading.name, table]))
}

/** Says on standard error what a step did. */
export function tellEffect(step: Step, effect: StepEffect | null): void {
  if (!effect) return
  tell(`${describeStep(step).title}: ${describeEffect(effect)}.`)
  for (const { message, isWarning } of effect.notes.map(describeStepNote))
    tell(`${isWarning ? 'Warning' : 'Note'}: ${message}`)
}
