/** A decision that has been sent, and has neither been published nor failed. */
export interface Flight {
  readonly writer: object;
  readonly decision: unknown;
  readonly landed: Promise<void>;
}

/** A node's writers on one head take turns here, so that they do not race each other. */
export class WriteLane {
  contendedUntilMs = 0;
  /** Oldest first. */
  flights: readonly Flight[] = [];
  /** Whether a turn would begin at once. */
  isFree = true;
  private lastTurn = Promise.resolve();

  /** Waits for the earlier turns, and returns the function that ends this one. */
  async takeTurn(): Promise<() => void> {
    const earlier = this.lastTurn;
    const { promise: turn, resolve: endTurn } = Promise.withResolvers<void>();
    this.lastTurn = turn;
    this.isFree = false;
    await earlier;
    return () => {
      if (this.lastTurn === turn) this.isFree = true;
      endTurn();
    };
  }

  /** Returns the function that ends the flight. */
  takeOff(writer: object, decision: unknown): () => void {
    const { promise: landed, resolve } = Promise.withResolvers<void>();
    const flight = { writer, decision, landed };
    this.flights = [...this.flights, flight];
    return () => {
      this.flights = this.flights.filter((other) => other !== flight);
      resolve();
    };
  }

  /** Waits for the flights that are under way now. */
  allLanded(): Promise<unknown> {
    return Promise.all(this.flights.map(({ landed }) => landed));
  }
}
