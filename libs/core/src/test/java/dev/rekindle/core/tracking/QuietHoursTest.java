package dev.rekindle.core.tracking;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class QuietHoursTest {
    /** The 1st of March 2027 is a Monday, and Berlin's clocks go forward on the 28th. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Mon-Fri 20:00-06:00 Europe/Berlin     | 2027-03-01T18:59:59Z | false
            Mon-Fri 20:00-06:00 Europe/Berlin     | 2027-03-01T19:00:00Z | true
            Mon-Fri 20:00-06:00 Europe/Berlin     | 2027-03-06T04:59:59Z | true
            Mon-Fri 20:00-06:00 Europe/Berlin     | 2027-03-06T05:00:00Z | false
            Mon-Fri 20:00-06:00 Europe/Berlin     | 2027-03-06T22:00:00Z | false
            Mon-Fri 20:00-06:00 Europe/Berlin     | 2027-03-01T02:00:00Z | false
            Mon-Fri 20:00-06:00 Europe/Berlin     | 2027-03-29T18:00:00Z | true
            02:30-04:00 Europe/Berlin             | 2027-03-28T01:00:00Z | true
            saturday, SUN utc                     | 2027-03-07T23:59:59Z | true
            saturday, SUN utc                     | 2027-03-08T00:00:00Z | false
            Fri - Mon 9:00 - 17:00 america/lima   | 2027-03-07T14:00:00Z | true
            Fri - Mon 9:00 - 17:00 america/lima   | 2027-03-02T14:00:00Z | false
            22:00-00:00 -05:00                    | 2027-03-02T04:59:00Z | true
            22:00-00:00 -05:00                    | 2027-03-02T05:00:00Z | false
            """)
    void followTheWallClockOfTheirZone(String text, Instant instant, boolean quiet) {
        assertThat(QuietHours.parse(text).include(instant)).isEqualTo(quiet);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            20:00-06:00               | and then a zone
            Mon 20:00-06:00           | must end with a zone
            20:00-06:00 Europe/Nil    | must end with a zone
            Mo 20:00-06:00 UTC        | neither a day
            8pm-6am UTC               | neither a day
            20:00-25:00 UTC           | past the end
            06:00-06:00 UTC           | at the same time
            """)
    void sayWhatIsWrong(String text, String fault) {
        assertThatThrownBy(() -> QuietHours.parse(text)).hasMessageContaining(fault);
    }
}
