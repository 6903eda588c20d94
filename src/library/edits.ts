import type { Connection } from './connection'

/** Changes that the user is told of: each waits for the disk, and is then announced. */
export class Edits {
  constructor(
    private readonly connection: Connection,
    private readonly changed: () => void,
    private readonly gone: () => Error
  ) {}

  commit<Value>(action: () => Value): Value {
    const value = this.connection.durably(action)
    this.changed()
    return value
  }

  /** Fails if the row that it names is no longer there. */
  update(sql: string, ...values: unknown[]): void {
    this.commit(() => {
      if (this.connection.run(sql, ...values) === 0) throw this.gone()
    })
  }
}
