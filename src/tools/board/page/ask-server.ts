const STOPPED = "The board's server has stopped. Run `verify-cycles board --web` again, and open its new address.";

/** Paths are relative, since the page's own address holds the secret. With a body it is a POST. */
export async function askServer<T>(path: string, body?: unknown): Promise<T> {
  const request = body === undefined ? {} : { method: "POST", body: JSON.stringify(body) };
  const response = await fetch(path, request).catch(() => {
    throw new Error(STOPPED);
  });
  const answer: unknown = await response.json();
  if (!response.ok) throw new Error((answer as { error: string }).error);
  return answer as T;
}
