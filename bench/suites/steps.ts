// Summarises orders for each customer and joins the customers' table, beside pandas. Reading is not timed.
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { Memo, noMemo } from '#core/memo'
import { seededRandom } from '#core/numeric/random'
import { formatCount } from '#core/phrases'
import { runSteps } from '#core/steps/run'
import type { Step } from '#core/steps/step'
import { columnNamed, type Table, type ValueColumn } from '#core/table/table'
import { unattended } from '#core/work'
import { type Bench, medianSeconds } from '../support/bench'
import { runCommand } from '../support/command'
import { loadTable } from '../support/datasets'
import { runPeer } from '../support/python'
import { checkSpeedUp, checkTarget, formatMegabytes, formatSeconds, startTable } from '../support/report'

const ORDERS = 1_000_000
const ORDERS_PER_CUSTOMER = 10
const MAX_GROWTH = 12
const MAX_BYTES = 2 ** 30

const measures = [
  { name: 'orders', text: 'COUNT()' },
  { name: 'spend', text: 'SUM([amount])' },
  { name: 'mean', text: 'AVERAGE([amount])' },
  { name: 'latest', text: 'MAX([date])' },
  { name: 'channel', text: 'LAST([channel])' }
]
const steps: Step[] = [
  { kind: 'summarise', keys: ['customer'], summary: { measures, time: null, period: null } },
  {
    kind: 'join',
    table: 'customers',
    on: [{ own: 'customer', other: 'customer' }],
    omitted: [],
    summary: null
  }
]

function generateFiles(bench: Bench, orderCount: number): { orders: string; customers: string } {
  const random = seededRandom(1, 'orders')
  const below = (limit: number): number => Math.floor(limit * random())
  const customerCount = orderCount / ORDERS_PER_CUSTOMER
  function write(name: string, header: string, rowCount: number, line: (row: number) => string): string {
    const path = join(bench.scratch, `${name}.csv`)
    writeFileSync(path, [header, ...Array.from({ length: rowCount }, (_, row) => line(row))].join('\n'))
    return path
  }
  return {
    orders: write(`orders-${orderCount}`, 'customer,date,channel,amount', orderCount, () => {
      const date = new Date(Date.UTC(2024, 0, 1 + below(365))).toISOString().slice(0, 10)
      return `C${below(customerCount)},${date},${['web', 'shop', 'phone'][below(3)]},${below(20_000) / 100}`
    }),
    customers: write(`customers-${orderCount}`, 'customer,region,age', customerCount, (row) => {
      return `C${row},region ${below(12)},${18 + below(60)}`
    })
  }
}

function totalSpend(table: Table): number {
  return (columnNamed(table, 'spend') as ValueColumn).values.reduce((sum, value) => sum + value, 0)
}

interface Timing {
  seconds: number
  afterChangeSeconds: number
  pandasSeconds: number | undefined
  commandSeconds: number
  peakBytes: number
}

async function measure(bench: Bench, orderCount: number): Promise<Timing> {
  const files = generateFiles(bench, orderCount)
  const orders = await loadTable({ path: files.orders, target: '' })
  const tables = new Map([['customers', await loadTable({ path: files.customers, target: '' })]])
  const seconds = await medianSeconds(
    () => runSteps(orders, steps, { tables, memo: noMemo, work: unattended }),
    9
  )

  const context = { tables, memo: new Memo(MAX_BYTES), work: unattended }
  const { table } = await runSteps(orders, steps, context)
  let factor = 1
  const afterChangeSeconds = await medianSeconds(() =>
    runSteps(orders, [...steps, { kind: 'formula', name: 'scaled', text: `[spend] * ${++factor}` }], context)
  )

  const pandas = runPeer<{ seconds: number; rows: number; spend: number }>(bench, 'steps.py', files)
  if (pandas && (pandas.rows !== table.rowCount || Math.abs(pandas.spend / totalSpend(table) - 1) > 1e-9))
    throw new Error('Margin and pandas give different tables.')

  const measureFlags = measures.map(({ name, text }) => `--measure=${name}=${text}`)
  const joinFlags = ['--join', files.customers, '--on=customer']
  const out = join(bench.scratch, 'prepared.csv')
  const command = runCommand(
    'prepare',
    files.orders,
    '--per=customer',
    ...measureFlags,
    ...joinFlags,
    '--out',
    out
  )
  return {
    seconds,
    afterChangeSeconds,
    pandasSeconds: pandas?.seconds,
    commandSeconds: command.seconds,
    peakBytes: command.peakBytes
  }
}

export default async function summariseAndJoin(bench: Bench): Promise<void> {
  if (!bench.wants('steps')) return
  const printRow = startTable('Orders', 'Margin', 'pandas', 'after a change', 'whole command', 'peak memory')
  const timings: Timing[] = []
  for (const orderCount of [ORDERS / 10, ORDERS]) {
    const timing = await measure(bench, orderCount)
    const times = [timing.seconds, timing.pandasSeconds, timing.afterChangeSeconds, timing.commandSeconds]
    printRow(formatCount(orderCount), ...times.map(formatSeconds), formatMegabytes(timing.peakBytes))
    timings.push(timing)
  }
  const [small, large] = timings
  const growth = large.seconds / small.seconds
  console.log()
  checkSpeedUp('Against pandas', (large.pandasSeconds ?? NaN) / large.seconds, 1)
  checkTarget('Under 1 GB', large.peakBytes < MAX_BYTES)
  checkTarget(
    `10 times the rows: ${growth.toFixed(1)} times the time (at most ${MAX_GROWTH})`,
    growth <= MAX_GROWTH
  )
}
