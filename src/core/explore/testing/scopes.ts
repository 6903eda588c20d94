import { defaultSettings } from '../../settings/settings'
import type { Table } from '../../table/table'
import { trainingScope } from '../scope'

export function each<Value>(rows: number, make: (row: number) => Value): Value[] {
  return Array.from({ length: rows }, (_, row) => make(row))
}

export function scopeOf(table: Table, target: string, holdout = 0, seed = 1) {
  return trainingScope(table, { ...defaultSettings, target, holdout, seed })
}
