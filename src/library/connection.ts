import Database from 'better-sqlite3'

/** A SQLite connection that prepares each statement once, and knows two strengths of commit. */
export class Connection {
  readonly database: Database.Database
  /** Called after each edit, which is a change that a list of datasets or saved models would show. */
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

  /** Gives the number of rows changed. */
  run(sql: string, ...values: unknown[]): number {
    return this.statement(sql).run(...values).changes
  }

  /** Gives the new row's id. */
  insert(sql: string, ...values: unknown[]): number {
    return Number(this.statement(sql).run(...values).lastInsertRowid)
  }

  setting(pragma: string): unknown {
    return this.database.pragma(pragma, { simple: true })
  }

  /** All or nothing. It survives a crash of the app; a power cut may undo it whole. */
  transaction<Value>(action: () => Value): Value {
    return this.database.transaction(action).immediate()
  }

  /** A transaction that waits for the disk, and so survives a power cut too. */
  durably<Value>(action: () => Value): Value {
    this.setting('synchronous = FULL')
    try {
      return this.transaction(action)
    } finally {
      this.setting('synchronous = NORMAL')
    }
  }

  /** A change that the user is told of: it waits for the disk, and is then announced. */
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
