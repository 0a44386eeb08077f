using System;
using System.Collections.Generic;
using System.Globalization;
using System.Text;

namespace Waveloom
{
    /// <summary>Reads JSON without the engine, so that a map can be parsed on any thread and tested outside Unity.</summary>
    internal sealed class Json
    {
        const int Deepest = 32;
        readonly string text;
        int at;

        public Json(string text) { this.text = text.TrimStart('\uFEFF'); }

        /// <summary>Yields each key of an object. The caller reads or skips its value.</summary>
        public IEnumerable<string> Keys()
        {
            Expect('{');
            if (Take('}')) yield break;
            do
            {
                string key = String();
                Expect(':');
                yield return key;
            } while (Take(','));
            Expect('}');
        }

        public List<T> List<T>(Func<T> item)
        {
            var items = new List<T>();
            Expect('[');
            if (Take(']')) return items;
            do items.Add(item()); while (Take(','));
            Expect(']');
            return items;
        }

        public int Count()
        {
            int number;
            if (!int.TryParse(Word(), NumberStyles.None, CultureInfo.InvariantCulture, out number))
                throw Wanted("a whole number from 0");
            return number;
        }

        public string String()
        {
            var result = new StringBuilder();
            Expect('"');
            for (char letter = Next(); letter != '"'; letter = Next())
                result.Append(letter == '\\' ? Escaped() : letter);
            return result.ToString();
        }

        public void Skip(int depth = 0)
        {
            if (depth > Deepest) throw Wanted("less nesting");
            if (Peek() == '"') String();
            else if (Peek() == '[') List(() => { Skip(depth + 1); return 0; });
            else if (Peek() == '{') foreach (string unused in Keys()) Skip(depth + 1);
            else if (Word() == "") throw Wanted("a value");
        }

        public void End()
        {
            Peek();
            if (at < text.Length) throw Wanted("the end of the file");
        }

        char Escaped()
        {
            char letter = Next();
            int code = "\"\\/bfnrt".IndexOf(letter);
            if (code >= 0) return "\"\\/\b\f\n\r\t"[code];
            if (letter != 'u' || !int.TryParse("" + Next() + Next() + Next() + Next(),
                    NumberStyles.AllowHexSpecifier, CultureInfo.InvariantCulture, out code))
                throw Wanted("an escape");
            return (char)code;
        }

        string Word()
        {
            Peek();
            int start = at;
            while (at < text.Length && (char.IsLetterOrDigit(text[at]) || "+-.".IndexOf(text[at]) >= 0)) at++;
            return text.Substring(start, at - start);
        }

        char Next()
        {
            if (at == text.Length) throw Wanted("more text");
            return text[at++];
        }

        char Peek()
        {
            while (at < text.Length && char.IsWhiteSpace(text[at])) at++;
            return at < text.Length ? text[at] : '\0';
        }

        bool Take(char letter)
        {
            if (Peek() != letter) return false;
            at++;
            return true;
        }

        void Expect(char letter)
        {
            if (!Take(letter)) throw Wanted("'" + letter + "'");
        }

        FormatException Wanted(string what)
        {
            return new FormatException($"The map needs {what} at character {at}. Save it again as .json.");
        }
    }
}
