import Database from 'better-sqlite3'

/** A SQLite connection that caches prepared statements, and offers both fast and durable transactions. */
export class Connection {
  readonly database: Database.Database
  /** Called after each `edit`, which is a change to the list of datasets or of saved models. */
  onEdit: () => void = () => undefined
  private readonly statements = new Map<string, Database.Statement>()

  constructor(path: string, access: 'read' | 'write') {
    this.database = new Database(path, { readonly: access === 'read' })
  }

  get<Row>(sql: string, ...values: unknown[]): Row | undefined {
    return this.statement(sql).get(...values) as Row | undefined
  }

  all<Row>(sql: string, ...values: unknown[]): Row[] {
    return this.statement(sql).all(...values) as Row[]
  }

  /** Returns the number of rows that were changed. */
  run(sql: string, ...values: unknown[]): number {
    return this.statement(sql).run(...values).changes
  }

  /** Returns the new row's id. */
  insert(sql: string, ...values: unknown[]): number {
    return Number(this.statement(sql).run(...values).lastInsertRowid)
  }

  /** Runs a PRAGMA statement, and returns its first value. */
  pragma(statement: string): unknown {
    return this.database.pragma(statement, { simple: true })
  }

  /**
   * Runs an action as one transaction. The result survives a crash of the app, but a power cut may undo it as a
   * whole.
   */
  transaction<Value>(action: () => Value): Value {
    return this.database.transaction(action).immediate()
  }

  /** Runs a transaction that waits for the disk, and so survives a power cut too. */
  durably<Value>(action: () => Value): Value {
    this.pragma('synchronous = FULL')
    try {
      return this.transaction(action)
    } finally {
      this.pragma('synchronous = NORMAL')
    }
  }

  /** Runs a durable transaction for a change that the user can see, and then calls `onEdit`. */
  edit<Value>(action: () => Value): Value {
    const value = this.durably(action)
    this.onEdit()
    return value
  }

  close(): void {
    this.database.close()
  }

  private statement(sql: string): Database.Statement {
    const statement = this.statements.get(sql) ?? this.database.prepare(sql)
    this.statements.set(sql, statement)
    return statement
  }
}
