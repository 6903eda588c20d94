import { defaultSettings } from '../../settings/settings'
import type { Table } from '../../table/table'
import { trainingRowsOf } from '../explored-rows'

export function each<Value>(rows: number, make: (row: number) => Value): Value[] {
  return Array.from({ length: rows }, (_, row) => make(row))
}

export function trainingFor(table: Table, target: string, holdout = 0, seed = 1) {
  return trainingRowsOf(table, { ...defaultSettings, target, holdout, seed })
}
