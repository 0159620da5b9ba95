/** Why the model could not decide. Whatever is undecided is then selected. */
export class Doubt extends Error {
  readonly remedy: string;

  constructor(cause: string, remedy: string) {
    super(cause);
    this.remedy = remedy;
  }
}
