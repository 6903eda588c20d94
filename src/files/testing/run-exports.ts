// Runs a model's exports, in SQLite and in onnxruntime.
import Database from 'better-sqlite3'
import { env, InferenceSession, Tensor } from 'onnxruntime-web'
import { expect } from 'vitest'
import type { Model } from '#core/pipeline/model'
import { cellAt, columnNamed, type Table } from '#core/table/table'
import { modelAsOnnx } from '../export/onnx/onnx'
import { modelAsSql } from '../export/sql/sql'
import { expectMarginsAnswers, newRows, valuesOf } from './export-cases'

env.wasm.numThreads = 1

const TABLE = `new "rows"`

const quoted = (name: string) => `"${name.replaceAll('"', '""')}"`

export function runSql(model: Model, names: string[], rows: unknown[][]) {
  const database = new Database(':memory:')
  database.exec(`CREATE TABLE ${quoted(TABLE)} (${names.map(quoted)})`)
  const insert = database.prepare(`INSERT INTO ${quoted(TABLE)} VALUES (${names.map(() => '?')})`)
  for (const row of rows) insert.run(row)
  const query = database.prepare(modelAsSql(model, { dialect: 'sqlite', table: `main.${TABLE}` })).raw()
  const result = query.all() as any[][]
  expect(result.map((row) => row.slice(0, names.length))).toEqual(rows)
  return {
    added: query
      .columns()
      .slice(names.length)
      .map(({ name }) => name),
    rows: result.map((row) => row.slice(names.length))
  }
}

export async function expectSqlAgrees(model: Model, table: Table) {
  const columns = table.columns.map((column) =>
    valuesOf(column).map((value, row) => (column.type === 'date' ? cellAt(column, row) : value))
  )
  const result = runSql(
    model,
    table.columns.map(({ name }) => name),
    columns[0].map((_, row) => columns.map((values) => values[row]))
  )
  await expectAnswersInColumns(model, table, result)
}

/** `added` names the columns that a query added, and `rows` has their cells. */
export async function expectAnswersInColumns(
  model: Model,
  table: Table,
  { added, rows }: { added: string[]; rows: any[][] }
) {
  const cells = (stem: string) =>
    added.some((name) => name.startsWith(stem))
      ? rows.flatMap((row) => row.filter((_, at) => added[at].startsWith(stem)))
      : undefined
  await expectMarginsAnswers(
    model,
    {
      predictions: cells('prediction')!,
      scores: cells('score'),
      low: cells('low'),
      high: cells('high'),
      probabilities: cells('probability')
    },
    table
  )
}

function tensorOf(table: Table, name: string, type: string): Tensor {
  const column = columnNamed(table, name)
  const values = valuesOf(column)
  const shape = [table.rowCount, 1]
  if (type === 'float64')
    return new Tensor(
      type,
      Float64Array.from(values, (value) => Number(value ?? NaN)),
      shape
    )
  return type === 'string'
    ? new Tensor(
        'string',
        values.map((value) => String(value ?? '')),
        shape
      )
    : new Tensor(
        'float32',
        Float32Array.from(values, (value) => Number(value ?? NaN)),
        shape
      )
}

export async function expectOnnxAgrees(model: Model, table = newRows) {
  const session = await InferenceSession.create(modelAsOnnx(model))
  const outputs = await session.run(
    Object.fromEntries(
      session.inputMetadata.map((input) => [
        input.name,
        tensorOf(table, input.name, input.isTensor ? input.type : '')
      ])
    )
  )
  const output = (stem: string): any => {
    const name = session.outputNames.find((candidate) => candidate.startsWith(stem))
    return name && [...(outputs[name].data as Iterable<unknown>)]
  }
  await expectMarginsAnswers(
    model,
    {
      predictions: output('prediction'),
      scores: output('score'),
      low: output('low'),
      high: output('high'),
      probabilities: output('probabilities')
    },
    table
  )
}
